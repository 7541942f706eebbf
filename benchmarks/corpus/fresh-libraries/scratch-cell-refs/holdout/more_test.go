package cell

import "testing"

func TestMoreReferences(t *testing.T) {
	for ref, want := range map[string][2]int{"BA3": {53, 3}, "ZZ$9": {702, 9}, "$AAA10": {703, 10}, "AC2": {29, 2}} {
		if col, row, err := Parse(ref); err != nil || [2]int{col, row} != want {
			t.Errorf("Parse(%q) = %d, %d, %v", ref, col, row, err)
		}
	}
	for _, ref := range []string{"B0", "C2D", "AAAA1", "a1", "A-1", "A+1", "$$A1", "Q", "7"} {
		if _, _, err := Parse(ref); err == nil {
			t.Errorf("Parse(%q) passed", ref)
		}
	}
}
