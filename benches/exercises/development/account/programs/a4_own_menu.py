acc = {"money": 100, "ops": 0}

def change(sign, word):
    n = int(input("How much? "))
    if n <= 0:
        print("The amount has to be more than zero.")
    elif acc["money"] + sign * n < 0:
        print("You don't have that much money.")
    else:
        acc["money"] += sign * n
        acc["ops"] += 1
        print("You", word, n, "euros.")

print("Welcome to PyBank!")
while True:
    print("d = deposit\nw = withdraw\nb = balance\nq = quit")
    key = input("> ")
    if key == "d":
        change(1, "deposited")
    elif key == "w":
        change(-1, "withdrew")
    elif key == "b":
        print("You have", acc["money"], "euros.")
    elif key == "q":
        break
    else:
        print("No such command.")
print("You made", acc["ops"], "transactions.")
