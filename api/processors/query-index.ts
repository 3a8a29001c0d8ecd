import { AhoCorasick } from '@monyone/aho-corasick/fast';
import type { Json } from '../core/json';
import { foldText } from '../language/template';

interface Word {
  /** How many queries have it. */
  uses: number;
  /** The queries that are checked when it is found, and that still want hits. */
  leadsTo: Set<Query>;
  lastSeenIn?: number;
}

interface Query {
  words: Word[];
  hits: number[];
}

const AROUND_WORD = /^["'«„“(]+|["'»“”),;]+$/g;

/** Many search queries, arranged so that one look at a packet finds all that it answers. */
export class QueryIndex {
  private readonly queries = new Map<string, Query>();
  private readonly words = new Map<string, Word>();
  private readonly matcher: AhoCorasick;
  private unsatisfied = 0;

  constructor(
    texts: string[],
    private readonly mostHits: number,
  ) {
    for (const text of new Set(texts)) {
      const written = foldText(text).split(/\s+/);
      const spellings = new Set(written.map((word) => word.replace(AROUND_WORD, '')).filter((word) => word !== ''));
      const longestFirst = [...spellings].sort((a, b) => b.length - a.length);
      if (spellings.size > 0) this.queries.set(text, { words: longestFirst.map((word) => this.use(word)), hits: [] });
    }
    // The word that the fewest queries share is likely the rarest in the table too.
    for (const query of this.queries.values()) {
      query.words.reduce((rarest, word) => (word.uses < rarest.uses ? word : rarest)).leadsTo.add(query);
    }
    this.unsatisfied = this.queries.size;
    this.matcher = new AhoCorasick([...this.words.keys()]);
  }

  get wantsMore(): boolean {
    return this.unsatisfied > 0;
  }

  offer(id: number, payload: Json): void {
    const found: Word[] = [];
    for (const { keyword } of this.matcher.matchInText(foldText(valuesIn(payload)))) {
      const word = this.words.get(keyword);
      if (!word || word.lastSeenIn === id) continue;
      word.lastSeenIn = id;
      found.push(word);
    }
    for (const { leadsTo } of found) {
      for (const query of leadsTo) {
        if (!query.words.every(({ lastSeenIn }) => lastSeenIn === id)) continue;
        if (query.hits.push(id) < this.mostHits) continue;
        leadsTo.delete(query);
        this.unsatisfied--;
      }
    }
  }

  /** In the order offered. Undefined for a blank query. */
  hitsOf(text: string): number[] | undefined {
    return this.queries.get(text)?.hits;
  }

  private use(spelling: string): Word {
    const word = this.words.get(spelling) ?? { uses: 0, leadsTo: new Set() };
    this.words.set(spelling, word);
    word.uses++;
    return word;
  }
}

/** One value a line, without keys. */
function valuesIn(value: Json): string {
  if (value === null) return '';
  return typeof value === 'object' ? Object.values(value).map(valuesIn).join('\n') : String(value);
}
