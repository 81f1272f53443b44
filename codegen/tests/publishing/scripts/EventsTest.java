import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import heph.events.Event;
import heph.events.EventData;
import heph.events.StayUnitAssigned;
import java.io.File;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class EventsTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static Event assigned(Consumer<ObjectNode> change) throws IOException {
        ObjectNode event = (ObjectNode) JSON.readTree(new File("../examples/events/stay.unit_assigned.json"));
        change.accept(event);
        return Event.fromMap(JSON.convertValue(event, Map.class));
    }

    private static ObjectNode data(ObjectNode event) {
        return (ObjectNode) event.get("data");
    }

    @Test
    void eachExampleIsReadAndWrittenBack() throws IOException {
        File[] files = new File("../examples/events").listFiles();
        assertEquals(EventData.class.getPermittedSubclasses().length, files.length);
        for (File file : files) {
            Event event = Event.fromMap(JSON.readValue(file, Map.class));
            assertEquals(JSON.readTree(file), JSON.readTree(JSON.writeValueAsString(event.toMap())));
        }
    }

    @Test
    void dataIsClosedAndKeepsWhatIsNull() throws IOException {
        Map<String, Consumer<ObjectNode>> faults = Map.of(
                "/data/previous_unit_id is missing", event -> data(event).remove("previous_unit_id"),
                "/data/Reason is not a known member", event -> data(event).put("Reason", "upgrade"),
                "/data/reason must be a known value", event -> data(event).put("reason", "whim"),
                "/time must be a timestamp", event -> event.put("time", "noon"),
                "stay.unit_assigned has no snapshot", event -> event.put("hosdatamode", "snapshot"));
        faults.forEach((message, change) ->
                assertEquals(message, assertThrows(IllegalArgumentException.class, () -> assigned(change)).getMessage()));

        Event first = assigned(event -> data(event).putNull("previous_unit_id"));
        assertTrue(first.data() instanceof StayUnitAssigned it && it.toMap().containsKey("previous_unit_id"));
    }

    @Test
    void aTimeThatJavaCannotHoldIsReadAsTheNearest() throws IOException {
        Event late = assigned(event -> event.put("time", "2016-12-31t23:59:60.1234567891-23:30"));
        assertEquals(OffsetDateTime.parse("2017-01-01T23:29:59.123456789Z"), late.time());
    }
}
