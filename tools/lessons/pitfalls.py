"""Lessons on scores that are too good to be true."""

from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable

from .parts import TEN_FOLDS, Lesson, Node, by_folds, data_file, keep

_PATIENTS_WITH_FOLDS = Domain(
    [ContinuousVariable(f"marker {number}") for number in range(1, 31)],
    DiscreteVariable("health"),
    [DiscreteVariable("Fold"), StringVariable("patient")],
)

LESSONS = [
    Lesson(
        "30-leak-trap",
        "The Leak Trap",
        story="Here are 60 coin tosses, each with 2,000 random numbers. Nothing can predict the "
        "coin, unless the test rows help to choose the features. That is called a leak.",
        nodes=[
            data_file("noise", 0, 1),
            Node("Fisher Score", 1.2, 0, "Select first", keep(20)),
            Node("Fisher Score", 1.2, 2, "Select in folds", keep(20)),
            Node("SVM", 1.9, 0.6),
            Node("Test and Score", 3, 0, "Wrong", TEN_FOLDS),
            Node("Test and Score", 3, 1.7, "Right", TEN_FOLDS),
        ],
        links=[
            "File, Data > Select first, Select in folds, Right",
            "Select first, Reduced Data > Wrong: Data",
            "Select in folds, Preprocessor > Right",
            "SVM, Learner > Wrong, Right",
        ],
        steps="Compare CA, the accuracy, in Wrong and Right. Then open “Select first”.",
        result="The same noise scores over 85% in Wrong, and near 50% in Right. The Preprocessor "
        "link repeats the selection for each test, without the rows being tested.",
        exercise="Press Rewire in “Select first”, and watch Wrong. Undo it, and try 5 and 100 "
        "features.",
    ),
    Lesson(
        "33-samples-from-the-same-patient",
        "Samples from the Same Patient",
        story="Each of 40 simulated patients gave 5 blood samples. A model that has seen four of "
        "them can recognize the fifth, without learning anything about the disease.",
        nodes=[
            data_file("simulated-patients", 0, 0),
            Node("Fisher Score", 0.8, 1.7, settings=keep(10)),
            Node("kNN", 2, 0.75),
            Node("Test and Score", 3, 0, "By sample", TEN_FOLDS),
            Node("Test and Score", 3, 1.7, "By patient", by_folds(_PATIENTS_WITH_FOLDS)),
        ],
        links=[
            "File, Data > Fisher Score, By sample",
            "Fisher Score, Preprocessor > kNN",
            "Fisher Score, Data with Folds > By patient: Data",
            "kNN, Learner > By sample, By patient",
        ],
        steps="Open Fisher Score, which has found the patient column. Then compare CA, the "
        "accuracy, in the two tests. “By patient” uses Cross validation by feature.",
        result="Splitting by sample scores over 95%. Keeping each patient's samples together "
        "scores under 80%, and only that tells what to expect for a new patient.",
        exercise="Read Fisher Score's warning. Press its Rewire button, and watch “By sample”.",
    ),
    Lesson(
        "36-a-rare-class-and-a-giveaway",
        "A Rare Class and a Giveaway",
        story="Only 4% of 1,000 simulated customers left, so “nobody leaves” is 96% accurate. "
        "One column, the exit survey, is only asked after a customer has left.",
        nodes=[
            data_file("simulated-customers", 0, 0.5),
            Node("Best Features", 1.3, 0, "As given"),
            Node("Best Features", 1.3, 1.1, "Without the survey", {"never_use": ["exit survey"]}),
            Node("Confusion Matrix", 2.9, 1.1),
        ],
        links=[
            "File, Data > As given, Without the survey",
            "Without the survey, Evaluation Results > Confusion Matrix",
        ],
        steps="Open “As given”, read the bold line, and press Leave Out. The score is balanced "
        "accuracy, which weighs both classes equally, so that guessing gets 50%.",
        result="With the survey, the score is nearly perfect, and useless. Without it, "
        "complaints and months as a customer give 70 to 85%. Confusion Matrix shows the price: "
        "most of the customers flagged would have stayed.",
        exercise="Which columns of your own data are known only after the outcome?",
    ),
]
