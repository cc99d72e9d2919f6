def ask(what):
    value = int(input(what + " amount: "))
    if value <= 0:
        print("Invalid amount.")
        return None
    return value

funds = 100
number = 0
while True:
    action = input("(d)eposit, (w)ithdraw, (b)alance, (q)uit: ")
    if action == "d":
        value = ask("Deposit")
        if value:
            funds += value
            number += 1
            print(f"Deposited {value} euros.")
    elif action == "w":
        value = ask("Withdrawal")
        if value and value > funds:
            print("Insufficient funds.")
        elif value:
            funds += value
            number += 1
            print(f"Withdrew {value} euros.")
    elif action == "b":
        print(f"Balance: {funds} euros")
    elif action == "q":
        break
    else:
        print("Unknown command.")
print(f"Transactions: {number}")
