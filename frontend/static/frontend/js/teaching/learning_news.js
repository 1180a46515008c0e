// Follows learning and re-scoring on the pages that only report them.

import { refresh, setText } from "../dom.js";
import { until } from "./teaching.js";

const news = document.querySelector("[data-follow]");
if (news) {
  until(news.dataset.follow, ({ busy }) => !busy).then((status) =>
    news.closest("[data-reload-when-learnt]") ? refresh() : setText(news, status.news),
  );
}

const bar = document.getElementById("rescoring");
if (bar) {
  await until(bar.dataset.url, ({ rescoring }) => {
    if (rescoring) bar.value = rescoring;
    return rescoring === null;
  });
  refresh();
}
