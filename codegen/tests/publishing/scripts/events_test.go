package events

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestEachExampleIsReadAndWrittenBack(t *testing.T) {
	files, _ := filepath.Glob("../../examples/events/*.json")
	if len(files) != len(dataOf) {
		t.Errorf("%d examples of %d forms", len(files), len(dataOf))
	}
	for _, file := range files {
		text, _ := os.ReadFile(file)
		var event Event
		if err := json.Unmarshal(text, &event); err != nil {
			t.Fatal(file, err)
		}
		written, err := json.Marshal(event)
		var before, after any
		_, _ = json.Unmarshal(text, &before), json.Unmarshal(written, &after)
		if err != nil || !reflect.DeepEqual(before, after) {
			t.Error(file, err, string(written))
		}
	}
}

func TestDataIsClosedAndKeepsWhatIsEmptyOrNull(t *testing.T) {
	const envelope = `{"id":"e","source":"urn:a","time":"2016-12-31t23:59:60z","hosrecordedat":"2027-01-01T00:00:00Z",
		"hostenant":"t","hosproperty":"p","hospropertytimezone":"UTC","hossubjects":"stay:s","traceparent":"x",`
	const assigned = `"type":"stay.unit_assigned","data":{"stay_id":"s","unit_id":"u"`
	for rest, expected := range map[string]string{
		assigned + `,"previous_unit_id":null}`:                                                              `"previous_unit_id":null`,
		assigned + `}`:                                                                                      "/data/previous_unit_id is missing",
		assigned + `,"previous_unit_id":"p","Reason":"upgrade"}`:                                            "/data/Reason is not a known member",
		assigned + `,"previous_unit_id":"p","reason":"whim"}`:                                               "/data/reason must be a known value",
		assigned + `,"previous_unit_id":"p"},"hosdatamode":"snapshot"`:                                      "/type must be",
		`"type":"reservation.updated","data":{"reservation_id":"r","changed_fields":[],"external_refs":[]}`: `"external_refs":[]`,
	} {
		var event Event
		var written []byte
		err := json.Unmarshal([]byte(envelope+rest+"}"), &event)
		if err == nil {
			written, err = json.Marshal(event)
		}
		if err != nil {
			written = []byte(err.Error())
		}
		if !strings.Contains(string(written), expected) {
			t.Errorf("no %s in %s", expected, written)
		}
	}
	if _, err := json.Marshal(Event{Data: StayCheckedIn{StayID: "s"}}); err == nil || !strings.Contains(err.Error(), "unit_id") {
		t.Error(err)
	}
}
