while True:
    balance = 100
    a = input("(d)eposit, (w)ithdraw, (b)alance, (q)uit: ")
    if a == "d":
        b = input("Deposit amount: ")
        print("Deposited", b, "euros.")
    if a == "w":
        b = input("Withdrawal amount: ")
        print("Withdrew", b, "euros.")
    if a == "b":
        print("Balance:", balance, "euros")
    if a == "q":
        break
