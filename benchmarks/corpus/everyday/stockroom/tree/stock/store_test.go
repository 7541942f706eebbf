package stock

import (
	"errors"
	"os"
	"reflect"
	"testing"
)

func newStore(t *testing.T) *Store {
	t.Helper()
	f, err := os.Open("testdata/count.txt")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	s, err := Load(f)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestReserveTakesStock(t *testing.T) {
	s := newStore(t)
	if err := s.Reserve([]Line{{"BOLT", 4}, {"NUT", 6}}); err != nil {
		t.Fatal(err)
	}
	if got := s.Available("BOLT"); got != 6 {
		t.Errorf("BOLT = %d, want 6", got)
	}
	if got := s.Available("NUT"); got != 0 {
		t.Errorf("NUT = %d, want 0", got)
	}
}

func TestReserveUnknownSKU(t *testing.T) {
	err := newStore(t).Reserve([]Line{{"COG", 1}})
	if !errors.Is(err, ErrUnknownSKU) {
		t.Errorf("err = %v, want ErrUnknownSKU", err)
	}
}

func TestReserveZeroQuantity(t *testing.T) {
	err := newStore(t).Reserve([]Line{{"BOLT", 0}})
	if !errors.Is(err, ErrBadQuantity) {
		t.Errorf("err = %v, want ErrBadQuantity", err)
	}
}

func TestShortOrderReservesNothing(t *testing.T) {
	s := newStore(t)
	err := s.Reserve([]Line{{"BOLT", 4}, {"GEAR", 3}})
	var short *ShortError
	if !errors.As(err, &short) || short.SKU != "GEAR" || short.Missing != 1 {
		t.Fatalf("err = %v, want GEAR short by 1", err)
	}
	if got := s.Available("BOLT"); got != 10 {
		t.Errorf("BOLT = %d, want 10", got)
	}
}

func TestRepeatedSKUIsCountedTogether(t *testing.T) {
	s := newStore(t)
	err := s.Reserve([]Line{{"NUT", 4}, {"NUT", 4}})
	var short *ShortError
	if !errors.As(err, &short) || short.SKU != "NUT" || short.Missing != 2 {
		t.Fatalf("err = %v, want NUT short by 2", err)
	}
	if got := s.Available("NUT"); got != 6 {
		t.Errorf("NUT = %d, want 6", got)
	}
}

func TestLow(t *testing.T) {
	if got, want := newStore(t).Low(), []string{"GEAR"}; !reflect.DeepEqual(got, want) {
		t.Errorf("Low() = %v, want %v", got, want)
	}
}
