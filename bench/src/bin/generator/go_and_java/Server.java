import acme.Problems;
import acme.servlet.ProblemFilter;
import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

final class Server {
    private static void serve(boolean hasFilter) throws LifecycleException {
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
        Context context = tomcat.addContext("", null);
        if (hasFilter) {
            ProblemFilter filter = new ProblemFilter(new ObjectMapper()::writeValueAsBytes);
            context.addServletContainerInitializer((classes, servlets) -> filter.install(servlets), null);
        }
        HttpServlet routes = new HttpServlet() {
            @Override
            protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
                switch (request.getServletPath()) {
                    case "/ok" -> response.getWriter().print("ok");
                    case "/refused" -> {
                        if (hasFilter) {
                            throw Problems.aaaa410(30);
                        }
                        response.sendError(410, "The balance is 30.");
                    }
                    default -> response.sendError(404);
                }
            }
        };
        Tomcat.addServlet(context, "routes", routes).addMapping("/");
        tomcat.start();
        System.out.println(tomcat.getConnector().getLocalPort());
    }

    public static void main(String[] arguments) throws IOException, LifecycleException {
        serve(false);
        serve(true);
        System.in.readAllBytes();
        System.exit(0);
    }
}
