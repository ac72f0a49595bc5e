"""Lessons on getting an answer."""

from .parts import Lesson, Node, data_file, keep

LESSONS = [
    Lesson(
        "10-first-steps",
        "First Steps",
        story="Which of 30 measurements tell a malignant tumor from a benign one? The "
        "measurements are the features, and the diagnosis is the target.",
        nodes=[data_file("tumors", 0.6, 0), Node("Best Features", 2.2, 0)],
        links=["File, Data > Best Features"],
        steps="Double-click Best Features, and read the bold line. Then click features in the "
        "table to see why each was kept or dropped.",
        result="Fewer than half of the 30 features predict about as well as all of them, at over "
        "93%. That score comes from tumors that had no part in the choice.",
        exercise="Drag the orange line on the curve to 2 features. How much is lost? Then open "
        "a table of your own in File, and give one column the role “target”.",
    ),
    Lesson(
        "15-a-numeric-target",
        "A Numeric Target",
        story="The target can be a number. Here it is how far diabetes progressed in a year, in "
        "442 patients with 10 measurements each.",
        nodes=[
            data_file("diabetes", 0.45, 0),
            Node("Linear Regression", 0.45, 1.1),
            Node("Best Features", 1.6, 0.55),
            Node("Scatter Plot", 2.9, 0.55),
        ],
        links=[
            "File, Data > Best Features",
            "Linear Regression, Learner > Best Features",
            "Best Features, Reduced Data > Scatter Plot: Data",
        ],
        steps="Open Best Features. Its score is now R², the share of the target's variation that "
        "the predictions explain: 0 for guessing the average, and 1 for no error.",
        result="Body mass index and triglycerides come first. The kept features reach an R² "
        "of about 0.5, so about half of the variation stays unexplained.",
        exercise="Set Metric to MAE, the average error in the target's own units. By how much "
        "do the features beat guessing?",
    ),
    Lesson(
        "20-gene-data",
        "Gene Data",
        story="Of 1,500 simulated genes, 36 respond to a disease. They form three pathways, "
        "marked A, B and C, and the genes of a pathway rise and fall together.",
        nodes=[
            data_file("simulated-genes", 0, 1.3),
            Node("Fisher Score", 0.8, 0, settings=keep(150)),
            Node("FNDFI", 1.75, 0.55, settings=keep(3)),
            Node("Scatter Plot", 3, 0),
            Node("SVM", 1.9, 2),
            Node("Test and Score", 3, 1.4),
        ],
        links=[
            "File, Data > Fisher Score, FNDFI, Test and Score",
            "Fisher Score, Preprocessor > FNDFI",
            "FNDFI, Preprocessor > Test and Score",
            "FNDFI, Reduced Data > Scatter Plot: Data",
            "SVM, Learner > Test and Score",
        ],
        steps="Open Fisher Score, which keeps 150 genes. Then open FNDFI, which picks 3 of "
        "those, and click a dropped gene of A. The filter finds “(A)”.",
        result="Fisher Score's best five are all from A. FNDFI takes one gene from each pathway: "
        "once the first is known, another from A tells much less than it did alone.",
        exercise="Let Fisher Score keep 10. What happens to FNDFI's picks, and why?",
    ),
    Lesson(
        "25-which-features-are-real",
        "Which Features Are Real?",
        story="A ranking always has a winner, even among random numbers. Relevant Features keeps "
        "only what luck cannot explain.",
        nodes=[
            data_file("simulated-genes", 0.5, 0, "Genes"),
            Node("Relevant Features", 2.2, 0, "Real genes"),
            data_file("noise", 0.5, 1.45, "Noise"),
            Node("Relevant Features", 2.2, 1, "Real noise?"),
            Node("Fisher Score", 2.2, 2, "Best noise", keep(5)),
        ],
        links=["Genes, Data > Real genes", "Noise, Data > Real noise?, Best noise"],
        steps="Open all three selectors. A letter marks the 36 genes that truly respond.",
        result="All 36 are found, and hardly any other. In the noise, nothing is found. Fisher "
        "Score still ranks it, and chooses the same winner in most of its ten tests (folds), "
        "but the column “Beats chance” says no.",
        exercise="Raise the false discovery rate to 0.3, then 0.5. Count the false genes.",
    ),
]
