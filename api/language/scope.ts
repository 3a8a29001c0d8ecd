export interface ScopeProcessor {
  id: number;
  name: string;
  columns: readonly string[];
}

/** What the references in a filter or template can name. */
export interface Scope {
  /** The processors that made the packets being read. */
  own: readonly ScopeProcessor[];
  /** Those and all that are upstream of them. */
  chain: readonly ScopeProcessor[];
  /** The name of every processor in the funnel. */
  allNames: readonly string[];
}
