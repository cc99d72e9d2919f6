history = []
while True:
    c = input("(d)eposit, (w)ithdraw, (b)alance, (q)uit: ")
    money = 100 + sum(history)
    if c == "q":
        print("Transactions:", len(history))
        break
    if c == "b":
        print("Balance:", money, "euros")
        continue
    if c != "d" and c != "w":
        print("Unknown command.")
        continue
    x = int(input("Deposit amount: " if c == "d" else "Withdrawal amount: "))
    if x < 1:
        print("Invalid amount.")
    elif c == "d":
        history.append(x)
        print("Deposited", x, "euros.")
    elif x <= money:
        history.append(-x)
        print("Withdrew", x, "euros.")
    else:
        print("Insufficient funds.")
