export function BalanceView(_: { outline: unknown }) {
  return null;
}
