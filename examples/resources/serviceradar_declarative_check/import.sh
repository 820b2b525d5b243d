# By slug
terraform import serviceradar_declarative_check.certificate shop-certificate
