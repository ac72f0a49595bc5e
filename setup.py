from pathlib import Path

from setuptools import find_namespace_packages, setup

TUTORIALS = "orangecontrib.reduct.tutorials"

setup(
    name="Orange3-Reduct",
    version="0.2.0",
    description="Feature selection for Orange, with a reason for every feature and honest accuracy",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="GPL-3.0-or-later",
    keywords=["orange3 add-on", "feature selection", "rough sets"],
    python_requires=">=3.10",
    packages=[*find_namespace_packages(include=["orangecontrib.*"]), TUTORIALS],
    package_dir={TUTORIALS: "tutorials"},
    package_data={"": ["*.svg", "*.ows", "help/*", "help/images/*"], TUTORIALS: ["data/*"]},
    # No floor is above what Orange 3.39's installers ship, and nothing of Orange's has a ceiling,
    # so that pip leaves the user's packages as they are.
    install_requires=[
        "Orange3>=3.39",
        "joblib>=1.2",
        "numba>=0.61",
        # Later releases have no wheel for Intel Macs.
        "numba<0.63; sys_platform == 'darwin' and platform_machine == 'x86_64'",
        "numpy>=1.26",
        "pandas>=1.5",
        "pyqtgraph>=0.13.5",
        "scikit-learn>=1.5",
        "scipy>=1.13",
        "typing_extensions>=4.0",
    ],
    # The Add-ons dialog ignores markers, so an extra that names a newer Orange raises its warning.
    extras_require={
        # For a new Orange, which has no Qt binding yet, and whose MDS fails in scikit-learn 1.10.
        "qt": ["PyQt6", "PyQt6-WebEngine", "scikit-learn<1.10"],
        "dev": [
            "dask[distributed]",
            "markdown-it-py",
            "mypy",
            "pytest",
            "pytest-qt",
            "pytest-xdist",
            "ruff",
        ],
    },
    entry_points={
        "orange3.addon": ["reduct = orangecontrib.reduct"],
        "orange.widgets": ["Feature Selection = orangecontrib.reduct.widgets"],
        "orange.widgets.tutorials": [f"reduct = {TUTORIALS}"],
        "orange.canvas.help": ["html-index = orangecontrib.reduct.widgets:WIDGET_HELP_PATH"],
    },
)
