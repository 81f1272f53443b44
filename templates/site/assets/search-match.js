// Answers a query: first the entries that it names, then those that have its words.
(() => {
  const { NameIndex, WordIndex, piecesOf, unescaped } = window.catalogueSearch;
  /** An entry that lacks some of the words is listed if it scores this much of the best. */
  const CLOSE_ENOUGH = 0.5;
  /** So many of the best are checked for the order of their words. */
  const FINALISTS = 40;
  const MOST_PAIRS = 32;
  const IN_ORDER = 2.75;
  /** In words. A longer query that names an entry is pasted text. */
  const LONGEST_NAME_SEARCH = 8;
  const MILLISECONDS_AT_A_TIME = 8;

  class Matcher {
    names = new NameIndex();
    #entries = [];
    #words = new WordIndex();

    /** Reads the rows of search-index.js a few at a time, so that typing never waits for it. */
    static async of(rows) {
      const matcher = new Matcher();
      let sliceStart = performance.now();
      for (const [href, name, title, badge, summary, more, otherNames, identifiesMessage, caution] of rows) {
        const entry = { href, name, title, badge, summary, more, otherNames, identifiesMessage, caution };
        matcher.#entries.push(entry);
        matcher.names.add(entry);
        matcher.#words.add(entry);
        if (performance.now() - sliceStart > MILLISECONDS_AT_A_TIME) {
          await new Promise((resume) => setTimeout(resume));
          sliceStart = performance.now();
        }
      }
      return matcher;
    }

    /** The `best` entries, up to `most`; the `count` of all; and `isMarked`, for a word that made one match. */
    find(query, most) {
      const text = unescaped(query);
      const named = this.names.within(text);
      // Nothing would have every word of a log line, so the codes in it are the whole answer.
      if (named.length > 0 && piecesOf(text).length > LONGEST_NAME_SEARCH) {
        return { best: named.slice(0, most), count: named.length, isMarked: () => false };
      }
      const { scores, hasEveryWord, matched } = this.#words.find(text);
      const finalists = highest(scores, FINALISTS);
      const reward = wordOrderReward(text);
      for (const index of finalists) scores[index] *= reward(this.#entries[index]) * standing(this.#entries[index]);
      finalists.sort((a, b) => scores[b] - scores[a]);

      const least = named.length > 0 ? Infinity : scores[finalists[0]] * CLOSE_ENOUGH;
      const isListed = (index) =>
        scores[index] > 0 && (hasEveryWord(index) || scores[index] >= least) && !named.includes(this.#entries[index]);
      const best = [...named, ...finalists.filter(isListed).map((index) => this.#entries[index])].slice(0, most);
      let count = named.length;
      for (let index = 0; index < scores.length; index++) if (isListed(index)) count++;
      return { best, count, isMarked: matched };
    }
  }

  /** Readers mostly look for a live code, and less often for a retired one, a currency or an attribute. */
  const standing = (entry) => (entry.caution ? 0.7 : 1) * (entry.identifiesMessage ? 1 : 0.7);

  const phraseOf = (text) => ` ${piecesOf(text).join(" ")} `;

  /** A factor for an entry whose title or summary `text` quotes, or that has words of `text` side by side. */
  function wordOrderReward(text) {
    const phrase = phraseOf(text);
    const words = piecesOf(text).slice(0, MOST_PAIRS + 1);
    const pairs = words.slice(1).map((word, at) => ` ${words[at]} ${word} `);
    const isQuoted = (prose) => /\S\s+\S/.test(prose) && phrase.includes(phraseOf(prose));
    return (entry) => {
      if (pairs.length === 0) return 1;
      if (isQuoted(entry.title) || isQuoted(entry.summary)) return IN_ORDER;
      entry.phrases ??= [entry.name, entry.title, entry.summary, entry.more].map(phraseOf).join();
      return 1 + ((IN_ORDER - 1) * pairs.filter((pair) => entry.phrases.includes(pair)).length) / pairs.length;
    };
  }

  /** The indexes of the highest scores. Of two that are equal, the earlier stays ahead. */
  function highest(scores, count) {
    const best = [];
    for (let index = 0, least = 0; index < scores.length; index++) {
      const score = scores[index];
      if (score <= least) continue;
      best.splice(best.findLastIndex((other) => scores[other] >= score) + 1, 0, index);
      if (best.length > count) best.pop();
      if (best.length === count) least = scores[best.at(-1)];
    }
    return best;
  }

  Object.assign(window.catalogueSearch, { Matcher });
})();
