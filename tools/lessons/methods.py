"""Lessons on how the methods work, and differ."""

import numpy as np

from .parts import Lesson, Node, data_file, keep


def _painted() -> list[list[float]]:
    random = np.random.default_rng(0)
    clouds = [random.normal(centre, 0.11, (90, 2)) for centre in ([0.35, 0.4], [0.63, 0.6])]
    return [[*point, float(k)] for k in (0, 1) for point in clouds[k].clip(0, 1).round(3).tolist()]


LESSONS = [
    Lesson(
        "40-features-that-work-together",
        "Features That Work Together",
        story="A simulated plant mostly thrives if its water suits its light: much of both, or "
        "little of both. So water alone says nothing.",
        nodes=[
            data_file("simulated-plants", 0, 0.8),
            Node("Fisher Score", 1.3, 0, settings=keep(2)),
            Node("FNDFI", 1.3, 1.5, settings=keep(2)),
            Node("Compare Selectors", 2.85, 0.8),
            Node("Neighborhood Explorer", 2.85, 1.75),
        ],
        links=[
            "File, Data > Fisher Score, FNDFI, Compare Selectors",
            "Fisher Score, Preprocessor > Compare Selectors",
            "FNDFI, Preprocessor > Compare Selectors",
            "FNDFI, Reduced Data > Neighborhood Explorer: Data",
        ],
        steps="Click water in Fisher Score, and then in FNDFI. Open the other two widgets.",
        result="Fisher Score judges each feature alone, misses water, and scores under 70%. In "
        "FNDFI's picture, water tells almost nothing alone, and much once light is known. The "
        "pair scores over 85%.",
        exercise="Try mRMR and JMI in Classic Selectors. Which finds water, and why?",
    ),
    Lesson(
        "50-choosing-k-and-the-radius",
        "Choosing the Size and the Radius",
        story="How many features are enough? You can read that from a curve, or let Auto try "
        "the settings for you.",
        nodes=[
            data_file("tumors", 0.5, 1),
            Node("FNDFI", 2.2, 0, "Size by hand"),
            Node("FNDFI", 2.2, 1, "Size by Auto", {"auto_n_features_to_select": True}),
            Node("RNRS", 2.2, 2, "Radius by Auto"),
        ],
        links=["File, Data > Size by hand, Size by Auto, Radius by Auto"],
        steps="In the first selector, drag the orange line to where the curve levels off. In the "
        "others, open the Tuning tab, and click along it.",
        result="Five features do nearly as well as twenty. Auto takes the fewest that score close "
        "to the best. The largest radius needs more features than the smallest.",
        exercise="Why is the best score under Tuning less trustworthy than the bold line's?",
    ),
    Lesson(
        "60-comparing-selectors",
        "Comparing Selectors",
        story="Compare Selectors tests several methods on the same rows. Each selector sends "
        "only its recipe, the Preprocessor, so it needs no data of its own.",
        nodes=[
            Node("Best Features", 0.45, 0.35),
            Node("RNRS", 0.45, 1.15),
            Node("Classic Selectors", 0.45, 1.95, "mRMR", keep(5)),
            data_file("tumors", 1.45, 0),
            Node("Logistic Regression", 1.25, 2.05),
            Node("Compare Selectors", 2.15, 1),
            Node("ROC Analysis", 3, 0.1),
        ],
        links=[
            "File, Data > Compare Selectors",
            "Best Features, Preprocessor > Compare Selectors",
            "RNRS, Preprocessor > Compare Selectors",
            "mRMR, Preprocessor > Compare Selectors",
            "Logistic Regression, Learner > Compare Selectors",
            "Compare Selectors, Evaluation Results > ROC Analysis",
        ],
        steps="Open Compare Selectors, and both of its tabs. ROC Analysis has four curves: one "
        "for each selector, and one for all features.",
        result="The selectors' scores differ less than one selector's do from test to test. So "
        "prefer the one that keeps fewer features, or the same ones every time.",
        exercise="Check “Test against a shuffled target”. What does luck alone score?",
    ),
    Lesson(
        "80-neighborhoods",
        "Neighborhoods",
        story="RNRS and FNDFI look for features in which a row's neighbors share its class. Rows "
        "with a neighbor of another class form the boundary.",
        nodes=[
            Node("Paint Data", 0.2, 0, settings={"data": _painted()}),
            Node("Neighborhood Explorer", 1.4, 0),
            Node("Data Table", 2.8, 0.2, "Boundary"),
        ],
        links=[
            "Paint Data, Data > Neighborhood Explorer",
            "Neighborhood Explorer, Boundary Rows > Boundary: Data",
        ],
        steps="In Neighborhood Explorer, point at a row where the clouds meet. Then move the "
        "slider from end to end.",
        result="A larger radius widens the boundary, and mixes the classes among neighbors.",
        exercise="Paint a ring around a dot. Why does a radius of 0 make any painting look "
        "perfect?",
    ),
]
