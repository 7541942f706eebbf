module luhn

go 1.20
