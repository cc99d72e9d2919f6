# A waiting room with three seats. "join" asks for a name and tells the place in the queue, or
# says without asking that the room is full. "next" calls the one who has waited longest. "show"
# lists the queue with commas. "end" tells how many were served. Two people may share a name.
queue = []
served = 0
print("Commands: join, next, show, end")
while (command := input("Command: ")) != "end":
    if command == "join":
        if len(queue) == 3:
            print("The room is full.")
        else:
            queue.append(input("Name: "))
            print(f"{queue[-1]} is number {len(queue)} in the queue.")
    elif command not in ("next", "show"):
        print("Unknown command.")
    elif not queue:
        print("Nobody is waiting.")
    elif command == "next":
        print(f"Now serving {queue.pop(0)}.")
        served += 1
    else:
        print("Waiting: " + ", ".join(queue))
print(f"Customers served: {served}")
