import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import typed.*;
import typed.servlet.JsonBody;
import typed.servlet.ProblemFilter;

class TypedTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final InsufficientFundsMembers MEMBERS = new InsufficientFundsMembers(
                    "a", 3, true, LocalDate.of(2028, 2, 29), InsufficientFundsReason.LOST_CARD, new Money(5, "EUR"),
                    List.of(new Line("a", List.of()).withPrice(new Money(Long.MIN_VALUE, "USD"))))
            .withAt(OffsetDateTime.parse("2027-03-01T09:30+01:00"))
            .withId(new UUID(1, 2))
            .withLink("urn:" + "%20".repeat(50_000))
            .withGrid(List.of(List.of(1L), List.of()));

    record Order(List<Map<String, Integer>> lines) {}

    private static Problem sentAndRead(String from, String to) throws IOException {
        String body = JSON.writeValueAsString(Problem.of(MEMBERS).toMap());
        return Problem.fromMap(JSON.readValue(body.replace(from, to), Map.class));
    }

    @Test
    void membersSurviveTheWire() throws IOException {
        assertEquals(Optional.of(MEMBERS), sentAndRead(":3,", ":3.0,").members(InsufficientFundsMembers.class));
        assertEquals(Optional.empty(), Problem.of(MEMBERS).members(HephVal422Members.class));
    }

    @Test
    void whatIsNewerIsReadAndNotSent() throws IOException {
        Problem newer = sentAndRead("\"lost_card\"", "\"stolen\"");
        InsufficientFundsMembers members = newer.members(InsufficientFundsMembers.class).orElseThrow();
        assertEquals(InsufficientFundsReason.UNRECOGNIZED, members.reason());
        assertEquals("stolen", newer.toMap().get("reason"));
        Problem unknown = sentAndRead("TYPED-PAY-402", "TYPED-NEW-400");
        assertEquals("TYPED-NEW-400", unknown.code());

        for (Executable refused : List.<Executable>of(
                () -> Problem.of(members),
                () -> new ProblemException(unknown),
                () -> Problem.of(ErrorCode.INSUFFICIENT_FUNDS),
                () -> Problem.of(MEMBERS).withExtension("shortfall", "3"),
                () -> Problems.nf404().withExtension("status", 200),
                () -> Problems.nf404().withStatus(400),
                () -> Problems.nf404().withInstance("a b"),
                () -> Problems.nf404().withHeader("A", "b\r\nC: d"),
                () -> Problems.nf404().problem().withTraceId("A".repeat(32)))) {
            assertThrows(IllegalArgumentException.class, refused);
        }
    }

    @Test
    void theFilterLeavesAServletWhoseMappingItCannotSee() throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        var context = tomcat.addContext("", null);
        ProblemFilter filter = new ProblemFilter(JSON::writeValueAsBytes);
        context.addServletContainerInitializer((classes, servlets) -> filter.install(servlets), null);
        Tomcat.addServlet(context, "routes", Routes.get((request, response) -> response.setStatus(204))).addMapping("/");
        tomcat.start();
        try {
            URI address = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/any");
            assertEquals(204, ((HttpURLConnection) address.toURL().openConnection()).getResponseCode());
        } finally {
            tomcat.stop();
            tomcat.destroy();
        }
    }

    /** What the filter does beyond the exchanges of adapters.rs. */
    @Test
    void theFilterCoversStreamsOtherThreadsAndBodies() throws Exception {
        ProblemFilter filter = new ProblemFilter(JSON::writeValueAsBytes)
                .withTraceId(request -> request.getRequestURI().equals("/wrapped") ? "a".repeat(32) : "too short");
        Tomcat tomcat = Routes.serve((classes, context) -> filter.install(context), Map.of(
                "/wrapped", Routes.post((request, response) -> {
                    response.addHeader("Vary", "Origin");
                    response.addHeader("Vary", "Accept");
                    response.setHeader("Content-Encoding", "gzip");
                    throw new ServletException(new CompletionException(Problems.nf404()));
                }),
                "/closed", Routes.post((request, response) -> {
                    var stream = response.getOutputStream();
                    response.setStatus(503);
                    JSON.writeValue(stream, "secret".repeat(10_000));
                }),
                "/late", Routes.post((request, response) -> {
                    response.getWriter().append("half").flush();
                    throw new IllegalStateException("late");
                }),
                "/thread", Routes.post((request, response) -> {
                    AsyncContext async = request.startAsync();
                    async.start(() -> {
                        try {
                            filter.send(request, response, Problems.nf404());
                        } catch (IOException gone) {
                            throw new IllegalStateException(gone);
                        }
                        async.complete();
                    });
                }),
                "/dispatched", Routes.post((request, response) -> request.startAsync(request, response).dispatch("/closed")),
                "/read", Routes.post((request, response) -> JsonBody.read(request, 64, it -> JSON.readValue(it, Order.class)))));
        try {
            int port = tomcat.getConnector().getLocalPort();
            expect(post(port, "/wrapped", ""), "TYPED-NF-404", "Origin", "Accept", "a".repeat(32));
            assertFalse(post(port, "/wrapped", "").contains("gzip"));
            expect(post(port, "/nowhere", ""), "TYPED-NF-404");
            expect(post(port, "/closed", ""), "HEPH-HTTP-503");
            expect(post(port, "/dispatched", ""), "HEPH-HTTP-503");
            expect(post(port, "/thread", ""), "TYPED-NF-404");
            assertThrows(IOException.class, () -> post(port, "/late", ""));
            expect(post(port, "/read", "{\"lines\": [{}, {\"a/b \\u00e9\": []}]}"), "\"#/lines/1/a~1b%20%C3%A9\"");
            expect(post(port, "/read", "{\"more\": 1}"), "#/more", "is not a known member");
            expect(post(port, "/read", "{\"lines\": [{\"a\": "), "is not valid JSON");
            expect(post(port, "/read", ""), "is not valid JSON");
            expect(post(port, "/read", "null"), "must not be null");
            expect(post(port, "/read", " ".repeat(65)), "HEPH-HTTP-413");
        } finally {
            tomcat.stop();
        }
    }

    /** The response's headers and body. */
    private static String post(int port, String path, String body) throws IOException {
        var connection = (HttpURLConnection) URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
        connection.setDoOutput(true);
        connection.setReadTimeout(20_000);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.getOutputStream().write(body.getBytes(StandardCharsets.UTF_8));
        var stream = connection.getResponseCode() < 400 ? connection.getInputStream() : connection.getErrorStream();
        return connection.getHeaderFields() + new String(stream.readAllBytes(), StandardCharsets.UTF_8);
    }

    private static void expect(String response, String... parts) {
        for (String part : parts) {
            assertTrue(response.contains(part) && !response.contains("secret"), response);
        }
    }
}
