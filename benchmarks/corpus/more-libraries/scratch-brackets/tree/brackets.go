package brackets

// Balanced reports whether the brackets in text nest properly.
func Balanced(text string) bool {
	panic("not implemented")
}
