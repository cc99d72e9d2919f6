saldo = 100.0
events = 0
cmd = ""
while cmd != "q":
    cmd = input("(d)eposit, (w)ithdraw, (b)alance, (q)uit: ")
    if cmd == "b":
        print(f"Balance: {saldo:.2f} euros")
    elif cmd == "d":
        a = float(input("Deposit amount: "))
        if a > 0:
            saldo, events = saldo + a, events + 1
            print(f"Deposited {a:.2f} euros.")
        else:
            print("Invalid amount.")
    elif cmd == "w":
        a = float(input("Withdrawal amount: "))
        if 0 < a <= saldo:
            saldo, events = saldo - a, events + 1
            print(f"Withdrew {a:.2f} euros.")
        elif a > saldo:
            print("Insufficient funds.")
        else:
            print("Invalid amount.")
    elif cmd != "q":
        print("Unknown command.")
print(f"Transactions: {events}")
