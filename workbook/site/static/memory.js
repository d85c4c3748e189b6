// What a reader has done on this page, kept in their own browser. If the browser refuses, it is forgotten.
function memory(name) {
  const key = `${location.pathname}#${name}`;
  return {
    read() {
      try {
        return JSON.parse(localStorage.getItem(key));
      } catch {
        return null;
      }
    },
    write(value) {
      try {
        localStorage.setItem(key, JSON.stringify(value));
      } catch {}
    },
  };
}
