import { listCrates } from "./api.js";

export function listsCrates() {
  return listCrates();
}

export const retired = () => fetch("http://stock/shelves/", { method: "DELETE" });

export const stub = () => fetch("https://a-stub.example.com/today");
