print("Commands: join, next, show, end")
customers = []
total = 0
running = True
while running:
    com = input("Command: ")
    if com in ["next", "show"] and len(customers) == 0:
        print("Nobody is waiting.")
    elif com == "next":
        person = customers.pop()
        total = total + 1
        print("Now serving {}.".format(person))
    elif com == "show":
        print("Waiting: {}".format(", ".join(customers)))
    elif com == "join" and len(customers) == 3:
        print("The room is full.")
    elif com == "join":
        person = input("Name: ")
        customers.append(person)
        print("{} is number {} in the queue.".format(person, len(customers)))
    elif com == "end":
        running = False
    else:
        print("Unknown command.")
print("Customers served: {}".format(total))
