package luhn

import "testing"

func TestMore(t *testing.T) {
	if !Valid("4111 1111 1111 1111") || Valid("4111 1111 1111 1113") {
		t.Error("wrong verdict")
	}
}
