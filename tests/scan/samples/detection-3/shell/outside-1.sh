read -r -p "Expression: " expression
eval "$expression"
