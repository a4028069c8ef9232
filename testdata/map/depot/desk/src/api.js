export const listCrates = () => fetch("http://stock/crates/");

export const getCrateById = (id) => fetch(`http://stock/crates/${id}/`);

export const listShelves = () => fetch("http://stock/shelves/");

export const health = () => fetch("http://stock/health/");

export const replaceCrate = (id) => fetch(`http://stock/crates/${id}/`, { method: "PUT" });

export const printLabel = (id) => fetch(`http://labels/print/${id}`, { method: "POST" });

export const anything = (url) => fetch(url);

export const weather = () => fetch("https://weather.example.com/today");
