// Package luhn checks Luhn check digits.
package luhn

// Valid reports whether number passes the Luhn check.
func Valid(number string) bool {
	panic("not implemented")
}
