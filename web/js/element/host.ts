// What web/src/app/host.rs asks of the browser.
import css from 'generated:styles';
import { connect } from '../connection.js';
import type { EditorListener } from '../editor/index.js';
import type { Connection, Listener } from '../server.js';
import { OVERLAY, type Runtime, packageFolder, workerUrl } from './assets.js';
import type { Status } from './events.js';
import { download, picture } from './files.js';
import { Store } from './store.js';

export interface HostEvents {
  changed(script: string): void;
  arrived(status: Status): void;
}

export function createHost(element: HTMLElement, container: HTMLElement, runtime: Runtime, events: HostEvents): object {
  const fullPage = element.hasAttribute('full-page');
  const marker = fullPage && location.hash.startsWith(OVERLAY) ? OVERLAY : '#';
  const here = (): string => location.href.replace(/#.*/, '');
  return {
    ...events,
    fullPage,
    store: fullPage ? new Store() : undefined,
    connect(listener: Listener): Connection {
      const connection = connect(runtime.program, workerUrl(), listener);
      void runtime.restSettled.then(() => connection.complete(runtime.program.rest));
      return connection;
    },
    async openEditor(parent: HTMLElement, listener: EditorListener): Promise<object> {
      await runtime.released;
      return new (await import('../editor/index.js')).Editor(parent, listener, element.hasAttribute('readonly'));
    },

    /** A link to the playground, short of its fragment's contents. */
    get playground(): string {
      const [given, folder] = [element.getAttribute('playground'), packageFolder()];
      if (given) return new URL('#', new URL(given, document.baseURI)).href;
      if (fullPage) return here() + marker;
      return folder ? `${folder}index.html#` : here() + OVERLAY;
    },
    get assets(): string {
      return packageFolder() ?? '/mergescope/';
    },
    get fragment(): string {
      return location.hash.startsWith(marker) ? location.hash.slice(marker.length) : '';
    },
    /** The workspace that this tab had open at this place in its history. */
    get remembered(): string | undefined {
      return history.state?.mergescope;
    },
    remember(id: string, keepsLink: boolean): void {
      const address = keepsLink ? location.href : here() + (marker === OVERLAY ? OVERLAY : '');
      history.replaceState({ ...history.state, mergescope: id }, '', address);
    },

    copy: async (text: string) => navigator.clipboard.writeText(text),
    // The bytes are a view of the module's memory, which a Blob copies at once.
    download,
    savePicture: (name: string) =>
      picture(container, css).then(
        (image) => download(name, image),
        (error: Error) => Promise.reject(error.message),
      ),
  };
}
