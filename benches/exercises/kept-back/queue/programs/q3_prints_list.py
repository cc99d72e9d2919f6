q = []
n = 0
print("Commands: join, next, show, end")
word = input("Command: ")
while word != "end":
    if word == "show":
        if q == []:
            print("Nobody is waiting.")
        else:
            print("Waiting:", q)
    elif word == "next":
        if q == []:
            print("Nobody is waiting.")
        else:
            print("Now serving", q[0], ".")
            del q[0]
            n += 1
    elif word == "join":
        if len(q) > 2:
            print("The room is full.")
        else:
            name = input("Name: ")
            q += [name]
            print(name, "is number", len(q), "in the queue.")
    else:
        print("Unknown command.")
    word = input("Command: ")
print("Customers served:", n)
