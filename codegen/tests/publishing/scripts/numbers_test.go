package numberscatalogue

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestTheAdapterSaysWhatTheCatalogueLacks(t *testing.T) {
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "`replaces: HEPH-GEN-500`") {
			t.Error(message)
		}
	}()
	Middleware(http.NotFoundHandler())
}
