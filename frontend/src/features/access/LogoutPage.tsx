import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "@/api/client";
import { ErrorAlert, Loading } from "@/ui/states";

export default function LogoutPage() {
  const { mutate, error } = useMutation({
    mutationFn: () => api.post("/auth/logout"),
    onSuccess: () => location.replace("/login"),
    meta: { quiet: true },
  });
  useEffect(() => mutate(), [mutate]);
  return error ? <ErrorAlert error={error} /> : <Loading />;
}
