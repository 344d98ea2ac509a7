// Fills embed.html, the page for iframes: the fragment holds the workspace, and the query the options.

// Nothing here may name an address, since anyone can write such a link.
const OPTIONS = ['step', 'tables', 'panels', 'readonly', 'theme'];

const figure = document.createElement('merge-scope');
for (const [name, value] of new URLSearchParams(location.search)) {
  if (OPTIONS.includes(name)) figure.setAttribute(name, value);
}
figure.setAttribute('height', '100dvh');
const showLink = (): void => figure.setAttribute('link', location.hash);
showLink();
addEventListener('hashchange', showLink);
document.body.style.margin = '0';
document.querySelector('main')?.append(figure);
