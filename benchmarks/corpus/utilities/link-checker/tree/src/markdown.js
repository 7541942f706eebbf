const FENCE = /^\s*(```|~~~)/;
const HEADING = /^#{1,6}\s+(.*?)\s*#*\s*$/;
const INLINE_LINK = /!?\[[^\]]*\]\(([^)\s]+)(?:\s+"[^"]*")?\)/g;
const DEFINITION = /^\s*\[[^\]]+\]:\s+(\S+)/;
const HTML_ANCHOR = /<a\s+(?:id|name)="([^"]+)"/g;

/** The lines outside fenced code, with their 1-based numbers. */
export function proseLines(source) {
  const lines = [];
  let fence = null;
  source.split(/\r?\n/).forEach((text, index) => {
    const marker = FENCE.exec(text)?.[1];
    if (fence) {
      if (marker === fence) fence = null;
    } else if (marker) {
      fence = marker;
    } else {
      lines.push({ text, line: index + 1 });
    }
  });
  return lines;
}

export function slugify(heading) {
  return heading
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, '')
    .replace(/\s/g, '-');
}

/** Every fragment that a link into this document may use. */
export function anchors(source) {
  const found = new Set();
  for (const { text } of proseLines(source)) {
    const heading = HEADING.exec(text);
    if (heading) {
      found.add(slugify(heading[1]));
    }
    for (const match of text.matchAll(HTML_ANCHOR)) {
      found.add(match[1]);
    }
  }
  return [...found];
}

export function links(source) {
  const found = [];
  for (const { text, line } of proseLines(source)) {
    const visible = text.replace(/`[^`]*`/g, '');
    for (const match of visible.matchAll(INLINE_LINK)) {
      found.push({ target: match[1], line });
    }
    const definition = DEFINITION.exec(visible);
    if (definition) found.push({ target: definition[1], line });
  }
  return found;
}
