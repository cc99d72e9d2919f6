# An account starts with 100 euros. The commands are d (deposit), w (withdraw), b (show the
# balance) and q (quit), in lower case. Amounts are whole euros and must be positive, and the
# account may be emptied but not overdrawn. At the end, print how many transactions succeeded.
balance = 100
done = 0
while (command := input("(d)eposit, (w)ithdraw, (b)alance, (q)uit: ")) != "q":
    if command == "d":
        amount = int(input("Deposit amount: "))
        if amount <= 0:
            print("Invalid amount.")
        else:
            balance += amount
            done += 1
            print(f"Deposited {amount} euros.")
    elif command == "w":
        amount = int(input("Withdrawal amount: "))
        if amount <= 0:
            print("Invalid amount.")
        elif amount > balance:
            print("Insufficient funds.")
        else:
            balance -= amount
            done += 1
            print(f"Withdrew {amount} euros.")
    elif command == "b":
        print(f"Balance: {balance} euros")
    else:
        print("Unknown command.")
print(f"Transactions: {done}")
