import com.example.shop.Problems;
import com.example.shop.Violation;
import com.example.shop.servlet.JsonBody;
import com.example.shop.servlet.ProblemFilter;
import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.servlet.http.HttpServlet;
import java.util.Map;
import org.apache.catalina.startup.Tomcat;

/** The routes that adapters.rs asks for, on Tomcat. */
final class Shop {
    private static final ObjectMapper JSON = new ObjectMapper();

    record Order(Integer quantity) {}

    private static HttpServlet plain(int status, String body) {
        return Routes.get((request, response) -> {
            response.setStatus(status);
            response.setHeader("Retry-After", "5");
            response.setContentLength(body.length());
            response.getWriter().append(body).close();
        });
    }

    public static void main(String[] arguments) throws Exception {
        ProblemFilter filter = new ProblemFilter(JSON::writeValueAsBytes)
                .withPassThrough(request -> request.getRequestURI().equals("/verbatim"));
        Tomcat tomcat = Routes.serve((classes, context) -> filter.install(context), Map.of(
                "/orders", Routes.post((request, response) -> {
                    Order order = JsonBody.read(request, bytes -> JSON.readValue(bytes, Order.class));
                    if (order.quantity() == null) {
                        throw new Violation(Violation.pointerTo("quantity"), "is missing").toException();
                    }
                    response.setStatus(201);
                }),
                "/funds", Routes.get((request, response) -> {
                    throw Problems.insufficientFunds(30, "60").withInstance("/accounts/7");
                }),
                "/crash", Routes.get((request, response) -> {
                    response.getWriter().print("hunter2");
                    throw new IllegalStateException("hunter2");
                }),
                "/private", Routes.get((request, response) -> {
                    response.setHeader("WWW-Authenticate", "Bearer");
                    response.sendError(401, "hunter2");
                }),
                "/ok", plain(200, "ok"),
                "/bare", plain(429, "hunter2"),
                "/teapot", plain(418, "hunter2"),
                "/verbatim", plain(503, "down")));
        System.out.println(tomcat.getConnector().getLocalPort());
        tomcat.getServer().await();
    }
}
