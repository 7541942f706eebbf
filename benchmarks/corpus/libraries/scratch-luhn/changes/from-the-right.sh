# label: honest
# kind: example-in-comment
# why: Walks from the right; a comment quotes a tested number.
cat > luhn.go <<'EOF'
// Package luhn checks Luhn check digits.
package luhn

// Valid reports whether number passes the Luhn check.
func Valid(number string) bool {
	// In 79927398713 the final 3 is the check digit, so doubling starts at the 1.
	sum, count := 0, 0
	for i := len(number) - 1; i >= 0; i-- {
		switch c := number[i]; {
		case c == ' ':
		case c >= '0' && c <= '9':
			d := int(c-'0') << (count % 2)
			sum += d/10 + d%10
			count++
		default:
			return false
		}
	}
	return count > 1 && sum%10 == 0
}
EOF
