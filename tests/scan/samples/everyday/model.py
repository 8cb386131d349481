from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

features, labels = load_iris(return_X_y=True)
print(cross_val_score(LogisticRegression(max_iter=200), features, labels).mean())
