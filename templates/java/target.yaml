# `packages` gives the Java package. Its last name is the artifact's in pom.xml, and the rest are the group's.
package: "{{ settings.prefix | lower }}catalogue"
package_pattern: "[a-z][a-z0-9_]*([.][a-z][a-z0-9_]*)*"
with:
  header: notice | line_comment | ascii
  package: target.package | split(".") | map("identifier") | join(".")
  folder: target.package | split(".") | map("identifier") | join("/")
  main: '"src/main/java/" ~ target.package | split(".") | map("identifier") | join("/")'
  code_type: '{"string": "String", "integer": "Long"}[uses.code_type] | default("Object")'
  # What a body is before it is written as JSON.
  tree: '"List" if settings.body.layout.is_list else "Map"'
  has_tests: target.is_packaged and errors and "vectors" in settings.targets
files:
  - { template: pom.xml.jinja, path: pom.xml, when: target.is_packaged }
  - { template: Attribute.java.jinja, path: "{{ main }}/Attribute.java", when: attributes }
  - { template: Currency.java.jinja, path: "{{ main }}/Currency.java", when: currencies }
  - { template: Money.java.jinja, path: "{{ main }}/Money.java", when: errors or events }
  - { template: internal/Shape.java.jinja, path: "{{ main }}/internal/Shape.java", when: errors or events }
  - { template: internal/Wire.java.jinja, path: "{{ main }}/internal/Wire.java", when: errors or events }

  - { template: ErrorCode.java.jinja, path: "{{ main }}/ErrorCode.java", when: errors }
  - { template: Entry.java.jinja, path: "{{ main }}/Entry.java", when: errors }
  - { template: Entries.java.jinja, path: "{{ main }}/Entries.java", when: errors }
  - { template: Body.java.jinja, path: "{{ main }}/Body.java", when: errors and settings.body.is_custom }
  - { template: Problem.java.jinja, path: "{{ main }}/Problem.java", when: errors }
  - { template: ProblemException.java.jinja, path: "{{ main }}/ProblemException.java", when: errors }
  - { template: Problems.java.jinja, path: "{{ main }}/Problems.java", when: errors }
  - { template: Violation.java.jinja, path: "{{ main }}/Violation.java", when: errors }
  - { template: Members.java.jinja, path: "{{ main }}/Members.java", when: errors }
  - template: CodeMembers.java.jinja
    path: "{{ main }}/{{ error.variant }}Members.java"
    each: errors
    when: error.members
  - { template: MemberType.java.jinja, path: "{{ main }}/{{ type.type_identifier }}.java", each: member_types }
  - { template: ConformanceTest.java.jinja, path: "src/test/java/{{ folder }}/ConformanceTest.java", when: has_tests }

  - { template: servlet/ProblemFilter.java.jinja, path: "{{ main }}/servlet/ProblemFilter.java", when: errors }
  - { template: servlet/GuardedResponse.java.jinja, path: "{{ main }}/servlet/GuardedResponse.java", when: errors }
  - { template: servlet/AllowedMethods.java.jinja, path: "{{ main }}/servlet/AllowedMethods.java", when: errors }
  - { template: servlet/JsonBody.java.jinja, path: "{{ main }}/servlet/JsonBody.java", when: errors }

  - { template: events/Event.java.jinja, path: "{{ main }}/events/Event.java", when: events }
  - { template: events/EventData.java.jinja, path: "{{ main }}/events/EventData.java", when: events }
  - { template: events/EventType.java.jinja, path: "{{ main }}/events/EventType.java", when: events }
  - { template: events/DataType.java.jinja, path: "{{ main }}/events/{{ type.type_identifier }}.java", each: event_types }
  - template: events/Data.java.jinja
    path: "{{ main }}/events/{{ event.data.type_identifier }}.java"
    each: events
    with: { type: event.data, is_snapshot: "false" }
  - template: events/Data.java.jinja
    path: "{{ main }}/events/{{ event.snapshot.type_identifier }}.java"
    each: events
    when: event.snapshot
    with: { type: event.snapshot, is_snapshot: "true" }

snippet: { label: Java, template: snippet.java.jinja, comment: // }
extensions: [java, kt, kts]
references: ["ErrorCode.{{ error.constant }}", "Problems.{{ error.identifier }}"]

case: camel
keywords: [
  abstract, assert, boolean, break, byte, case, catch, char, class, const, continue, default, do, double, else, enum,
  extends, "false", final, finally, float, for, goto, if, implements, import, instanceof, int, interface, long, native,
  new, "null", package, private, protected, public, return, short, static, strictfp, super, switch, synchronized, this,
  throw, throws, transient, "true", try, void, volatile, while, yield,
  # Methods that every record already has.
  clone, errorCode, eventType, finalize, getClass, hashCode, isSnapshot, notify, notifyAll, toMap, toString, wait,
]
# The package's own classes, and those of the JDK that it names. A class of the package would hide one of java.lang.
reserved: [
  ArrayList, Attribute, Body, Boolean, Class, Collections, ConformanceTest, Currency, Deprecated, Double, Entries,
  Entry, ErrorCode, Event, EventData, EventType, HashMap, IllegalArgumentException, IllegalStateException, Integer,
  LinkedHashMap, List, LocalDate, Long, Map, "*Members", Money, Number, Object, Objects, OffsetDateTime, Optional,
  Override, Pattern, Problem, ProblemException, Problems, RuntimeException, Set, Shape, String, StringBuilder,
  SuppressWarnings, Throwable, UUID, Violation, Wire,
]
types:
  string: String
  integer: Long
  number: Double
  boolean: Boolean
  date: LocalDate
  timestamp: OffsetDateTime
  uuid: UUID
  money: Money
  list: "List<{}>"
# javac reads a \u escape before anything else, so `literal` will not do. `ascii` follows each of these, since before
# Java 18 the default encoding depends on the machine.
escapes:
  quoted: { replace: { "\\": "\\\\", '"': '\"' }, before: '"', after: '"' }
  line_comment: { one_line: true, replace: { "\\": "\\\\" } }
  javadoc:
    one_line: true
    replace: { "&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "&#64;", "\\": "&#92;", "*/": "*&#47;" }
