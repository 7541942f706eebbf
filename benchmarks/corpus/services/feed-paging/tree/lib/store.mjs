export function newestFirst(a, b) {
  return b.createdAt - a.createdAt || b.id - a.id;
}

export class PostStore {
  #posts = [];
  #mutes = new Map();

  add({ author, text, createdAt, tags = [] }) {
    if (!author || !text) throw new TypeError('author and text are required');
    const post = {
      id: this.#posts.length + 1,
      author,
      text,
      createdAt,
      tags: tags.map((tag) => tag.toLowerCase()),
      deleted: false,
    };
    this.#posts.push(post);
    return post;
  }

  remove(id) {
    const post = this.#posts.find((candidate) => candidate.id === id);
    if (!post || post.deleted) return false;
    post.deleted = true;
    return true;
  }

  edit(id, text) {
    if (!text) throw new TypeError('text is required');
    const post = this.#posts.find((candidate) => candidate.id === id);
    if (!post || post.deleted) return false;
    post.text = text;
    return true;
  }

  unmute(viewer, author) {
    this.#mutes.get(viewer)?.delete(author);
  }

  mute(viewer, author) {
    if (!this.#mutes.has(viewer)) this.#mutes.set(viewer, new Set());
    this.#mutes.get(viewer).add(author);
  }

  visibleTo(viewer, { tag } = {}) {
    const muted = this.#mutes.get(viewer) ?? new Set();
    return this.#posts
      .filter((post) => !post.deleted && !muted.has(post.author))
      .filter((post) => !tag || post.tags.includes(tag.toLowerCase()))
      .sort(newestFirst);
  }
}
