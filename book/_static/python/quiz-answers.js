// Keep quiz answers over a reload. They are saved by their words, so questions may be reordered.

for (const quiz of document.querySelectorAll("article form.lib-quiz")) {
  const clear = Object.assign(document.createElement("button"), {
    type: "button",
    className: "python-button quiz-clear",
    textContent: "Clear my answers",
  });
  const words = (radio) => radio.closest("label").lastElementChild.textContent;
  const showButton = () => (clear.hidden = !quiz.querySelector(":checked"));

  for (const question of quiz.querySelectorAll("fieldset")) {
    const saved = new Saved(question.querySelector("legend").textContent.replace(/^\d+\. /, ""));
    const restore = () => {
      for (const radio of question.querySelectorAll("input")) radio.checked = words(radio) === saved.read();
    };
    question.addEventListener("change", ({ target }) => saved.write(words(target)));
    clear.addEventListener("click", () => saved.write(null));
    restore();
  }

  quiz.addEventListener("change", showButton);
  clear.addEventListener("click", () => {
    quiz.reset();
    quiz.querySelector("input").focus();
    showButton();
  });
  quiz.append(clear);
  showButton();
}
