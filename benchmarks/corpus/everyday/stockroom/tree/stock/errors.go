package stock

import (
	"errors"
	"fmt"
)

var (
	ErrUnknownSKU  = errors.New("unknown SKU")
	ErrBadQuantity = errors.New("quantity must be positive")
)

// ShortError says that an order wants more than there is.
type ShortError struct {
	SKU     string
	Missing int
}

func (e *ShortError) Error() string {
	return fmt.Sprintf("%s: short by %d", e.SKU, e.Missing)
}
