// The book's search, which takes the place of Sphinx's file of this name. Its index comes from search.py.
// The page that teaches a term comes first, and each hit opens at its passage.
const Search = { setIndex() {} };

addEventListener("DOMContentLoaded", () => {
  const results = document.getElementById("search-results");
  const query = new URLSearchParams(location.search).get("q");
  if (!results || !query) return;

  const GREEK = { α: "alpha", β: "beta", δ: "delta", ε: "epsilon", η: "eta", θ: "theta", λ: "lambda", π: "pi", ρ: "rho", τ: "tau" };
  const WORD = /\p{Script=Greek}|[\p{Script=Latin}\p{N}]+/gu;
  const stemmer = new Stemmer();
  const stems = new Map();
  // A symbol and its name are one word, and so are the British and American spellings.
  function stem(word) {
    if (!stems.has(word)) {
      const plain = word.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
      const spelt = (GREEK[plain] ?? plain).replace(/(?<=...)our/, "or").replace(/is(?=e[ds]?$|ing|ation)/, "iz");
      stems.set(word, stopwords.includes(plain) ? "" : stemmer.stemWord(spelt));
    }
    return stems.get(word);
  }
  const words = (text) => (text.match(WORD) ?? []).map(stem).filter(Boolean);
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  function ranked(parts, wanted) {
    const all = (text) => wanted.every((word) => words(text).includes(word));
    const count = (text) => ` ${words(text).join("  ")} `.split(` ${wanted.join("  ")} `).length - 1;
    const named = (part) => [part.name, part.name.split(".").pop()].some((name) => `${[...new Set(words(name))]}` === `${[...new Set(wanted)]}`);

    // A term is taught where its entry points, or else in the chapters that link to it, most likely the first.
    const entries = parts.filter((part) => part.kind === "term" && count(part.name));
    const exact = entries.filter(named);
    const meant = exact.length ? exact : entries;
    const pointed = meant.flatMap((entry) => entry.links);
    const terms = meant.flatMap((entry) => (/\p{Script=Greek}/u.test(entry.name) ? entry.terms : entry.anchor));
    const defines = (passage) => passage.terms.some((term) => terms.includes(term));
    const first = parts.find((part) => part.kind === "chapter" && part.passages.some(defines));

    const hits = parts.flatMap((part) => {
      const teaches = pointed.includes(part.page);
      const worth = (passage) => {
        const found = count(passage.text) ? 1 : all(passage.text) ? 0.3 : 0;
        const weight = { title: 4, literal_block: 0.3 }[passage.kind] ?? 1;
        const near = teaches && wanted.some((word) => words(passage.text).includes(word));
        return weight * (found || 0.1 * near) + 5 * (found && defines(passage));
      };
      const worths = part.passages.map(worth);
      const total = worths.reduce((sum, one) => sum + one, 0) + 2 * all(part.name);
      if (!total && !teaches) return [];
      const score = Math.log1p(total) * (part.kind === "chapter" ? 1.5 : 1) + (part === first ? 1.5 : 0) + 10 * teaches;
      return { part, score, passage: part.passages[worths.indexOf(Math.max(...worths))] };
    });
    hits.sort((a, b) => b.score - a.score);
    // Next to the best page come the entries that bear the very name. A name written as code is looked up first.
    const beside = hits.filter(({ part }) => meant.includes(part) || (part.kind === "object" && named(part)));
    const code = beside.filter(({ part }) => /[_.]|[a-z][A-Z]/.test(query) && part.kind === "object");
    return [...new Set([...code, ...hits.filter((hit) => !beside.includes(hit)).slice(0, 1), ...beside, ...hits])];
  }

  function snippet(text, wanted) {
    const found = [...text.matchAll(WORD)].filter(([word]) => wanted.includes(stem(word)));
    let at = found[0]?.index > 80 ? text.lastIndexOf(" ", found[0].index - 80) + 1 : 0;
    const end = (text + " ").indexOf(" ", Math.min(at + 200, text.length));
    const pieces = [at ? "… " : ""];
    for (const match of found.filter((match) => match.index < end)) {
      pieces.push(text.slice(at, match.index), element("span", { className: "highlighted" }, match[0]));
      at = match.index + match[0].length;
    }
    return element("p", { className: "context" }, ...pieces, text.slice(at, end), end < text.length ? " …" : "");
  }

  function item({ part, passage }, wanted) {
    const section = passage && !part.name.endsWith(passage.heading) ? ` › ${passage.heading}` : "";
    const title = { term: `Glossary: ${part.name}`, object: `Library: ${part.name}` }[part.kind] ?? part.name + section;
    // A heading is in the link already, so the words under it are shown.
    const shown = part.passages.slice(part.passages.indexOf(passage)).find((one) => one.kind !== "title");
    const link = element("a", { href: `${part.page}.html#${part.anchor ?? passage.anchor}` }, title);
    return element("li", {}, link, snippet(shown?.text ?? "", wanted));
  }

  Search.show = (parts) => {
    const known = [...new Set(parts.flatMap((part) => [part.name, ...part.passages.map((p) => p.text)].flatMap(words)))];
    // A word that the book lacks may be the start of one that it has.
    const wanted = words(query).map((word) => (known.includes(word) ? word : (known.find((one) => one.startsWith(word)) ?? word)));
    const hits = wanted.length ? ranked(parts, wanted) : [];
    status.textContent = hits.length ? `Places found: ${hits.length}.` : "Nothing was found. Try fewer or other words.";
    results.append(element("ul", { className: "search" }, ...hits.map((hit) => item(hit, wanted))));
  };

  const status = results.appendChild(element("p", { className: "search-summary", role: "status" }, "Searching…"));
  for (const field of document.querySelectorAll("input[name=q]")) field.value = query;
  document.head.append(element("script", { src: "passages.js" }));
});
