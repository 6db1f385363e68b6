import type { Numeric } from "@/api/json";

export const DEFAULT_TOKEN_BUDGET = 5_000_000;

/** Prices are in the connection's own currency, so there is no symbol. */
export function formatCost(cost: Numeric | string): string {
  const amount = Number(cost.toString());
  return amount.toLocaleString("en", amount < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 });
}
