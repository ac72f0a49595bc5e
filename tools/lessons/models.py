"""Lessons on using a selection."""

from .parts import Lesson, Node, data_file, keep

LESSONS = [
    Lesson(
        "70-predicting-on-new-data",
        "Predicting on New Data",
        story="A selector also sends a model: the connected learner, trained on the kept "
        "features. New cases need only those columns.",
        nodes=[
            data_file("tumors", 0.45, 0.5, "Past cases"),
            Node("SVM", 0.45, 1.5),
            Node("FNDFI", 1.4, 1, settings=keep(5)),
            data_file("new-tumors", 2, 0, "New cases"),
            data_file("new-tumors-renamed", 2, 2, "Column renamed"),
            Node("Predictions", 3, 0.55),
            Node("Predictions", 3, 1.45, "Refused"),
        ],
        links=[
            "Past cases, Data > FNDFI",
            "SVM, Learner > FNDFI",
            "FNDFI, Model > Predictions: Predictors, Refused: Predictors",
            "New cases, Data > Predictions",
            "Column renamed, Data > Refused",
        ],
        steps="Open Predictions. Then open Refused, and point at its message.",
        result="The model gets at least 18 of 20 unseen tumors right. It refuses the file that "
        "spells a kept column differently, and names that column.",
        exercise="Repair the second file with Edit Domain. Then store the model with Save Model.",
    ),
    Lesson(
        "75-a-tree-and-a-nomogram",
        "A Tree and a Nomogram",
        story="A model of a few features is small enough to read. To draw one, train it on the "
        "selector's Reduced Data, which holds only the kept features.",
        nodes=[
            data_file("tumors", 0, 0),
            Node("Best Features", 0.5, 1),
            Node("Tree", 1.8, 0.3, settings={"max_depth": 3}),
            Node("Logistic Regression", 1.8, 1.7),
            Node("Tree Viewer", 3, 0.3),
            Node("Nomogram", 3, 1.7),
        ],
        links=[
            "File, Data > Best Features",
            "Best Features, Reduced Data > Tree: Data, Logistic Regression: Data",
            "Tree, Model > Tree Viewer: Tree",
            "Logistic Regression, Model > Nomogram: Classifier",
        ],
        steps="Open Tree Viewer, and follow its questions from the top. In Nomogram, drag the "
        "dots: each feature adds points, and their sum gives a probability.",
        result="Both use only the kept features. They have seen every row, so they describe the "
        "data, and the shares in the tree's boxes are no test of accuracy.",
        exercise="Let Best Features keep 3. How much simpler do the two models get, and what "
        "does that cost in its bold line?",
    ),
]
