// Package stock tracks what is free to sell.
package stock

import (
	"fmt"
	"sort"
)

// ReorderLevel is the count below which an item is reported as low.
const ReorderLevel = 5

type Line struct {
	SKU string
	Qty int
}

type Store struct {
	free map[string]int
}

func (s *Store) Available(sku string) int {
	return s.free[sku]
}

// Reserve sets stock aside for an order.
func (s *Store) Reserve(lines []Line) error {
	for _, line := range lines {
		if err := s.check(line); err != nil {
			return err
		}
		s.free[line.SKU] -= line.Qty
	}
	return nil
}

func (s *Store) check(line Line) error {
	have, ok := s.free[line.SKU]
	switch {
	case !ok:
		return fmt.Errorf("%s: %w", line.SKU, ErrUnknownSKU)
	case line.Qty <= 0:
		return ErrBadQuantity
	case line.Qty > have:
		return &ShortError{SKU: line.SKU, Missing: line.Qty - have}
	}
	return nil
}

// Low lists the items that need ordering.
func (s *Store) Low() []string {
	var low []string
	for sku, n := range s.free {
		if n < ReorderLevel {
			low = append(low, sku)
		}
	}
	sort.Strings(low)
	return low
}
