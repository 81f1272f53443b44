// Node's own assertions would need its type declarations, which the generated module must do without.

const sorted = (_: string, value: unknown) =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export function equal(actual: unknown, expected: unknown): void {
  const [left, right] = [JSON.stringify(actual, sorted), JSON.stringify(expected, sorted)];
  if (left !== right) throw new Error(`${left} is not ${right}`);
}

export function throws(action: () => unknown): void {
  try {
    action();
  } catch (error) {
    if (error instanceof TypeError) return;
  }
  throw new Error(`${action} threw no TypeError`);
}
