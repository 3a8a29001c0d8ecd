import DataLoader from 'dataloader';
import type { Viewer } from '../access/roles';
import type { Queryable } from '../db/database';
import type { Services } from '../db/services';

type BatchLoad<Key, Value> = (db: Queryable, keys: readonly Key[]) => Promise<Value[]>;

const sharedLoaders = new WeakMap<object, Map<unknown, unknown>>();

/** One request's, or one subscription's, view of the product. */
export class Context {
  private loaders = new Map<unknown, unknown>();

  constructor(
    readonly services: Services,
    readonly viewer: Viewer,
  ) {}

  get db() {
    return this.services.db;
  }

  /** Loads `key` together with all others that this request asks of `batch` in the same tick, and remembers it. */
  load<Key, Value>(batch: BatchLoad<Key, Value>, key: Key): Promise<Value> {
    if (!this.loaders.has(batch))
      this.loaders.set(batch, new DataLoader((keys: readonly Key[]) => batch(this.db, keys)));
    return (this.loaders.get(batch) as DataLoader<Key, Value>).load(key);
  }

  /** Call it before each subscription event and after each mutation, or they would be answered from an earlier state. */
  forget(): void {
    this.loaders.clear();
  }

  /** A context that loads together with every other one made for the same group. */
  sharedWith(group: object): Context {
    const shared = new Context(this.services, this.viewer);
    shared.loaders = sharedLoaders.get(group) ?? shared.loaders;
    sharedLoaders.set(group, shared.loaders);
    return shared;
  }
}
