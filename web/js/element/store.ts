// IndexedDB behind the few calls that web/src/keep/store.rs makes. Each rejects with a sentence for the user.

/** One version of a workspace. Its record and its files are in `contents`, under their keys. */
interface Entry {
  key: string;
  id: string;
  format: number;
  name: string;
  updated: number;
  files: { name: string; key: string }[];
}

interface Loaded {
  record: string | undefined;
  place: Uint32Array | undefined;
  files: { name: string; key: string; bytes: Uint8Array }[];
}

const STORES = ['entries', 'contents', 'places'] as const;
type Stores = Record<(typeof STORES)[number], IDBObjectStore>;

/** A store that another tab holds up never answers at all. */
const OPENING_MILLISECONDS = 5000;

export class Store {
  #database: Promise<IDBDatabase> | undefined;

  /** The most recently changed first. */
  async list(): Promise<Entry[]> {
    const entries = await this.#transact('readonly', ({ entries }) => entries.getAll() as IDBRequest<Entry[]>);
    return entries.result.sort((a, b) => b.updated - a.updated);
  }

  async read({ key, id, files }: Entry): Promise<Loaded> {
    const [place, record, ...bytes] = await this.#transact('readonly', ({ contents, places }) => [
      places.get(id),
      ...[key, ...files.map((file) => file.key)].map((key) => contents.get(key)),
    ]);
    const loaded = files.map((file, index) => ({ ...file, bytes: bytes[index]?.result }));
    return { record: record?.result, place: place?.result, files: loaded.filter((file) => file.bytes) };
  }

  /** Says whether the entry to be replaced was still there. */
  async write(entry: Entry, values: [string, unknown][], replaced?: string): Promise<boolean> {
    const found = await this.#transact('readwrite', ({ entries, contents }) => {
      const count = replaced === undefined ? undefined : entries.count(replaced);
      if (replaced !== undefined) for (const store of [entries, contents]) store.delete(replaced);
      for (const [key, value] of values) contents.put(value, key);
      entries.put(entry, entry.key);
      // Nothing waits for an answer, so the write goes through even if the page is closing.
      entries.transaction.commit();
      return count;
    });
    return found?.result !== 0;
  }

  setPlace(id: string, step: number, frame: number): void {
    // A store that refuses this refuses the script too, and that is reported.
    this.#transact('readwrite', ({ places }) => places.put(Uint32Array.of(step, frame), id)).catch(() => undefined);
  }

  /** Also clears away whatever no entry refers to any more, such as files that were imported again. */
  async remove(key: string): Promise<void> {
    await this.#transact('readwrite', ({ entries, contents, places }) => {
      entries.delete(key);
      const remaining: IDBRequest<Entry[]> = entries.getAll();
      for (const store of [contents, places]) {
        const keys = store.getAllKeys();
        keys.onsuccess = () => {
          const used = new Set(remaining.result.flatMap((it) => [it.key, it.id, ...it.files.map((file) => file.key)]));
          for (const key of keys.result) if (!used.has(String(key))) store.delete(key);
        };
      }
    });
  }

  async #transact<T>(mode: IDBTransactionMode, action: (stores: Stores) => T): Promise<T> {
    try {
      const transaction = (await (this.#database ??= open())).transaction(STORES, mode);
      return await new Promise((resolve, reject) => {
        transaction.onabort = () => reject(transaction.error);
        try {
          const stores = Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)]));
          const result = action(stores as Stores);
          transaction.oncomplete = () => resolve(result);
        } catch (error) {
          // Half a write would delete the old version without storing the new one.
          reject(error);
          transaction.abort();
        }
      });
    } catch (error) {
      // The next call starts afresh, in case the browser has closed the connection.
      void this.#database?.then(
        (database) => database.close(),
        () => undefined,
      );
      this.#database = undefined;
      const { name, message } = (error ?? {}) as Partial<Error>;
      throw name === 'QuotaExceededError'
        ? "The browser's storage is full."
        : `The browser refuses to use its storage (${message || name || 'it gave no reason'}).`;
    }
  }
}

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open('mergescope', 1);
    const timer = setTimeout(() => reject(new Error('it did not answer')), OPENING_MILLISECONDS);
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      clearTimeout(timer);
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
  });
}
