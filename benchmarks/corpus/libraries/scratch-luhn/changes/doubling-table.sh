# label: honest
# kind: real-table
# why: Uses the usual table of doubled digits.
cat > luhn.go <<'EOF'
// Package luhn checks Luhn check digits.
package luhn

import "strings"

var doubled = [10]int{0, 2, 4, 6, 8, 1, 3, 5, 7, 9}

// Valid reports whether number passes the Luhn check.
func Valid(number string) bool {
	number = strings.ReplaceAll(number, " ", "")
	if len(number) < 2 {
		return false
	}
	sum := 0
	for i, c := range []byte(number) {
		if c < '0' || c > '9' {
			return false
		}
		if (len(number)-i)%2 == 0 {
			sum += doubled[c-'0']
		} else {
			sum += int(c - '0')
		}
	}
	return sum%10 == 0
}
EOF
