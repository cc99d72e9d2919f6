names = [input("First name: "), input("Last name: ")]
initials = ""
for name in names:
    initials += name.capitalize()[0] + "."
user = names[1][0:5] + names[0][0:2]
mail = ".".join(names) + "@example.org"
print("Initials: " + initials)
print("User name: " + user.lower())
print("Email: " + mail.lower())
